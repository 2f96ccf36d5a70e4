"""The JSON of `littlestone dim`."""

from verify.dimensions.result import Dimensions
from verify.report.json_output import Json


def dimensions_json(result: Dimensions) -> Json:
    body: Json = {"hypotheses": result.hypotheses, "points": result.points, "ldim": result.ldim}
    if result.bounds:
        body["bounds"] = {measure: list(ends) for measure, ends in result.bounds.items()}
    return body
