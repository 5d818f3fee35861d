"""What Prefect, MLflow, torch and ONNX Runtime read from the environment as they are imported."""

import os

from penlight.stages.layout import Layout

NO_CALLS_HOME = {
    "DO_NOT_TRACK": "1",
    "DVC_NO_ANALYTICS": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
}


def prepare(layout: Layout) -> None:
    """Call before those imports. Whatever the user has set stands."""
    defaults = NO_CALLS_HOME | {
        "PREFECT_HOME": str(layout.local.absolute() / "prefect"),
        "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",  # the terminal is for the stages' progress
        "GOMP_SPINCOUNT": "10000",  # torch's threads wait by spinning, which is ruinous beside other work
        "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2",
        "MLFLOW_LOGGING_LEVEL": "WARNING",
    }
    for name, value in defaults.items():
        os.environ.setdefault(name, value)
    # A proxy cannot reach this machine's loopback.
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    if direct != "*" and "127.0.0.1" not in direct.split(","):
        os.environ["no_proxy"] = f"{direct},127.0.0.1".lstrip(",")
