"""What `init` found and wrote, as text and as JSON."""

from collections.abc import Iterator

from verify.audit.starter import WORKFLOW, Start
from verify.display import counted, plain
from verify.report.json_output import Json


def start_json(start: Start) -> Json:
    displays = [
        {
            "file": listed.place.file,
            "line": listed.place.line,
            "label": listed.label,
            "checked": listed.checked,
            "readable": found.obstacle is None,
            "annotation": list(found.annotation),
            "reason": found.obstacle and found.obstacle.cause,
        }
        for listed, found in start.displays
    ]
    written, kept = ([path.as_posix() for path in paths] for paths in (start.written, start.kept))
    return {"displays": displays, "written": written, "kept": kept}


def start_text(start: Start) -> str:
    return "\n".join(map(plain, _lines(start)))


def _lines(start: Start) -> Iterator[str]:
    for listed, found in start.displays:
        state = "annotated" if listed.checked else "not readable" if found.obstacle else "readable"
        head = f"{listed.place.file}:{listed.place.line}", listed.label, state
        yield "  ".join(filter(None, head))
        yield from (f"    {line}" for line in found.annotation)
        yield from [f"    {found.obstacle.cause}"] if found.obstacle else []
    checked = sum(listed.checked for listed, _ in start.displays)
    unread = sum(found.obstacle is not None for _, found in start.displays)
    readable = len(start.displays) - checked - unread
    tally = f"{checked} annotated, {readable} readable, {unread} not readable"
    yield from [""] * bool(start.displays)
    yield f"{counted(len(start.displays), 'display')}: {tally}."
    if readable:
        yield "The annotations are guesses. Correct each, and paste it right above its display."
    for path in start.written:
        is_workflow = path.name == WORKFLOW.name
        yield f"Wrote {path}." + " Put your copy of Littlestone for OWNER/REPO@REV." * is_workflow
    yield from (f"Left {path} as it is." for path in start.kept)
