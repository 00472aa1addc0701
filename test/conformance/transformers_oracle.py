"""Renders chat templates as transformers does. Reads a JSON request on stdin and prints the list of results."""

import datetime
import json
import statistics
import sys
import time

from transformers.utils import chat_template_utils

request = json.load(sys.stdin.buffer)


class FrozenClock(datetime.datetime):
    @classmethod
    def now(cls, tz=None):
        return cls.fromisoformat(request["now"])


chat_template_utils.datetime = FrozenClock


def render(template, variables):
    others = {name: value for name, value in variables.items() if name != "messages"}
    return chat_template_utils.render_jinja_template(
        conversations=[variables.get("messages", [])], chat_template=template, **others
    )[0][0]


def run(template, variables):
    try:
        result = {"text": render(template, variables)}
    except Exception as error:
        return {"error": type(error).__name__, "message": str(error)}
    times = []
    for _ in range(request["timedRounds"]):
        start = time.perf_counter()
        render(template, variables)
        times.append((time.perf_counter() - start) * 1000)
    return {**result, "ms": statistics.median(times)} if times else result


texts = request["texts"]
json.dump([run(texts[template], json.loads(texts[variables])) for template, variables in request["jobs"]], sys.stdout)
