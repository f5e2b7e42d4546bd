"""The bot's scheduled round: its order comes on standard input, and the ending goes to standard output."""

import json
import logging
import sys
from datetime import datetime
from pathlib import Path

from chatref.cli.retraining.round import Plan
from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError
from chatref.engine.journal import Round


def main() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("chatref").setLevel(logging.INFO)
    order = json.load(sys.stdin)
    now = datetime.fromisoformat(order["now"])
    try:
        ended = Plan.make(Config(order["config"], Path(order["source"])), now).run(scheduled=True)
    except ChatrefError as error:
        ended = Round.failure(now, str(error))
    print(f"\n{ended.model_dump_json()}")


if __name__ == "__main__":
    main()
