"""Choose each member's runtime. On a CPU, nothing here imports torch."""

import platform
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from chatref.engine.bundle import Bundle
from chatref.engine.ensemble import Member, Runtime
from chatref.engine.settings import EngineSettings


def load_members(bundle: Bundle, settings: EngineSettings, built: Path) -> list[Member]:
    """`built` is the folder that keeps the ONNX models between starts."""
    use_onnx = settings.runtime == "onnx" or (settings.runtime == "auto" and _on_cpu(settings.device))
    members = []
    for spec in bundle.manifest.members:
        runtime: Runtime
        if use_onnx:
            from chatref.engine.members.onnx_runtime import OnnxRuntime, ensure_built

            runtime = OnnxRuntime(ensure_built(bundle, spec, built), settings.threads)
        else:
            from chatref.engine.members.torch_runtime import TorchRuntime

            runtime = TorchRuntime.load(spec, bundle.folder, settings)
        members.append(Member(spec, runtime, settings.cache_size))
    return members


def _on_cpu(device: str) -> bool:
    if device != "auto":
        return device == "cpu"
    nvidia = shutil.which("nvidia-smi") or Path("/dev/nvidiactl").exists() or Path("/dev/kfd").exists()
    apple = sys.platform == "darwin" and platform.machine() == "arm64"
    if not apple and not (nvidia and not version("torch").endswith("+cpu")):
        return True
    from chatref.engine.members.network import pick_device

    return pick_device().type == "cpu"
