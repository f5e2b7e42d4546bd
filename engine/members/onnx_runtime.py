"""A member on the CPU: quantised, in ONNX Runtime, built once and kept in the data folder."""

import hashlib
import json
import logging
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from filelock import FileLock
from tokenizers import Tokenizer

from chatref.engine.bundle import Bundle, MemberSpec, checksum
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import OUTPUTS
from chatref.engine.members.batching import MAX_TOKENS, by_length, pad
from chatref.engine.members.memory import require_memory
from chatref.engine.scout import Floats

log = logging.getLogger(__name__)

MODEL, TOKENIZER, RECORD = "model.onnx", "tokenizer.json", "built.json"
_BUILD_FORMAT = 1  # Raise it when the export changes, so that older builds are not used.
_BUILD_BYTES = 2_000_000_000
_RUN_BYTES = 350_000_000
_UNUSED_SECONDS = 30 * 86_400
_BATCH_TOKENS = 48  # On a CPU, padding soon costs more than a larger batch saves.
_BULK_TOKENS = 192  # Among many texts, those of one batch are of nearly one length.


class OnnxRuntime:
    def __init__(self, folder: Path, threads: int) -> None:
        require_memory(_RUN_BYTES, "Loading a transformer")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        # Idle threads must not spin: the other member and the bot's event loop need the same cores.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(folder / MODEL, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._pad_id = json.loads((folder / RECORD).read_bytes())["pad_id"]

    def logits(self, texts: Sequence[str]) -> Floats:
        ids = [self._tokenizer.encode(text).ids for text in texts]
        logits = np.empty((len(ids), OUTPUTS), np.float32)
        lengths = [len(sequence) for sequence in ids]
        size = min(max(sum(lengths) // 10, _BATCH_TOKENS), _BULK_TOKENS)
        for batch in by_length(range(len(ids)), lengths, 32, size):
            tokens, mask = pad([ids[at] for at in batch], self._pad_id)
            logits[batch] = self._session.run(None, {"input_ids": tokens, "attention_mask": mask})[0]
        return logits


def ensure_built(bundle: Bundle, spec: MemberSpec, root: Path) -> Path:
    """The folder of this member's ONNX model. Several processes may ask at once; one builds."""
    identity = (_BUILD_FORMAT, spec.backbone, spec.lora_scale, bundle.manifest.checksums[spec.file])
    folder = root / f"{spec.name}-{hashlib.sha256(repr(identity).encode()).hexdigest()[:16]}"
    if not _is_whole(folder):
        try:
            root.mkdir(parents=True, exist_ok=True)
            with FileLock(root / "build.lock"):
                if not _is_whole(folder):
                    _build(bundle, spec, folder)
                    _prune(root)
        except OSError as error:
            raise ChatrefError(f"Could not build the models in {root}: {error}") from error
    folder.touch()
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        recorded = json.loads((folder / RECORD).read_bytes())["checksums"]
        return all(checksum(folder / name) == recorded[name] for name in (MODEL, TOKENIZER))
    except (OSError, ValueError, KeyError):
        return False


def _build(bundle: Bundle, spec: MemberSpec, folder: Path) -> None:
    require_memory(_BUILD_BYTES, f"Building {spec.backbone} for this CPU")
    log.info("Building %s for this CPU. It is downloaded and built once, in a few minutes.", spec.backbone)
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    # In a process of its own, so that torch and the float32 weights never stay in ours. -P keeps a host's
    # own modules, in the working folder, from shadowing any import.
    arguments = (spec.backbone, bundle.folder / spec.file, spec.lora_scale, partial)
    command = [sys.executable, "-P", "-m", "chatref.engine.members.export", *map(str, arguments)]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode:
        shutil.rmtree(partial)
        killed = (
            "it was killed, most likely for lack of memory" if result.returncode < 0 else "see the log above"
        )
        raise ChatrefError(f"Building {spec.backbone} failed: {result.stdout.strip() or killed}")
    shutil.rmtree(folder, ignore_errors=True)
    partial.rename(folder)


def _prune(root: Path) -> None:
    for folder in root.iterdir():
        if folder.is_dir() and time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
