"""Make the current folder a `quick` workspace on the demo pool, as the checkout is."""

from pathlib import Path

from penlight.templates import write_workspace_files
from penlight.templates.sizes import sized_settings

write_workspace_files(Path(), sized_settings("quick"))
