"""Make the current folder a `quick` workspace on the demo pool, as the checkout is."""

from pathlib import Path

from penlight.templates import sized_settings, write_workspace_files

write_workspace_files(Path(), sized_settings("quick"))
