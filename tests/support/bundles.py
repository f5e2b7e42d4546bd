"""Retrained bundles without the training."""

import json
import shutil

from chatref.engine import promotion, registry
from chatref.engine.rounds import REPORT, Check, Report


def candidate(config, version):
    """The base bundle under another name, as if it had just passed the gate."""
    folder = shutil.copytree(registry.base_bundle(config), registry.models_folder(config) / version)
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"version": version}))
    check = Check(name="new labels: wrong actions", rows=9, live=5, candidate=1, passed=True)
    report = Report(live=promotion.live_version(config), candidate=version, labels=45, checks=(check,))
    (folder / REPORT).write_text(report.model_dump_json())
    return folder


def promoted(config, version):
    folder = candidate(config, version)
    promotion.promote(config, version)
    return folder
