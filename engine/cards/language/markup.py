"""From the database's text to one normal spelling, split into abilities, and sentences."""

import re
import unicodedata

from penlight.engine.cards.tree import Unsupported

MAX_TEXT = 4000

_ICONS = {
    "toujyou": "debut",
    "live_start": "live_start",
    "live_success": "live_success",
    "kidou": "activated",
    "jidou": "automatic",
    "jyouji": "constant",
    "turn1": "once",
    "turn2": "twice",
    "center": "centre",
    "leftside": "left",
    "rightside": "right",
    "icon_energy": "E",
    "icon_blade": "blade",
    "icon_all": "all",
    "icon_b_all": "b_all",
    "icon_draw": "draw",
    "icon_score": "score",
    "heart_00": "colourless",
}
_SPELT_OUT = {"ターン1回": "once", "ターン2回": "twice"}
for _index, (_kanji, _colour) in enumerate(
    zip("桃赤黄緑青紫", ["pink", "red", "yellow", "green", "blue", "purple"], strict=True), start=1
):
    _ICONS[f"heart_0{_index}"] = _SPELT_OUT[f"{_kanji}ハート"] = _colour
    _SPELT_OUT[f"{_kanji}ブレード"] = f"b_{_colour}"

TRIGGER = r"<(?:debut|live_start|live_success|activated|automatic|constant)>"
_QUOTED = r"「[^「」]*(?:「[^「」]*」[^「」]*)*」"


def normalise(text: str) -> str:
    """Return a text in one width, with icons as <words>, and without reminders or white space."""
    if len(text) > MAX_TEXT:
        raise Unsupported(f"the text is longer than {MAX_TEXT} characters")
    text = unicodedata.normalize("NFKC", text).strip().strip('"')
    text = re.sub(r"\{\{(\w+)\.png\|[^{}]*\}\}", lambda icon: _icon(_ICONS, icon), text)
    text = re.sub(r"\[([^\[\]]*)\]", lambda icon: _icon(_SPELT_OUT, icon), text)
    text = re.sub(r"『([^『』「」]*)」", r"『\1』", text)
    text = re.sub(r"(「[^「」<]*」)|\([^()]*\)", lambda match: match[1] or "", text)  # 2.12.4
    return "".join(text.split())


def pieces(text: str) -> list[dict[str, str]]:
    """Split a printed text for display. An icon has its name as `icon`, and the database's caption as `text`."""
    parts = re.split(r"\{\{(\w+)\.png\|([^{}]*)\}\}", text.strip().strip('"'))
    shown = [{"text": parts[0]}]
    for icon, caption, words in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        shown += [{"text": caption, "icon": _ICONS.get(icon, icon)}, {"text": words}]
    return [piece for piece in shown if piece["text"]]


def has_ability(text: str) -> bool:
    """Test whether a text is more than a reminder."""
    try:
        return bool(normalise(text))
    except Unsupported:
        return True


def _icon(known: dict[str, str], match: re.Match[str]) -> str:
    if match[1] not in known:
        raise Unsupported(f"unknown icon {match[0]}")
    return f"<{known[match[1]]}>"


def split_abilities(text: str) -> list[str]:
    """Split a normalised text before each trigger icon that follows a full stop."""
    return _split(text, rf"(?<=。)(?={TRIGGER})")


def split_sentences(text: str) -> list[str]:
    return _split(text, "。")


def split_cost(text: str) -> list[str]:
    return _split(text, ":")


def _split(text: str, separator: str) -> list[str]:
    """Split at a pattern, except inside quotation marks."""
    cuts = [match for match in re.finditer(rf"({separator})|{_QUOTED}", text) if match[1] is not None]
    starts = [0, *(cut.end() for cut in cuts)]
    ends = [*(cut.start() for cut in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True) if end > start]
