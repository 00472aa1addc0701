"""A small assistant that knows nothing of Chatfile. It needs only Python and an OpenAI-compatible server:

    OPENAI_BASE_URL=http://127.0.0.1:8080/v1 MODEL=name python3 app.py "Where is my order A17?"
"""

import json
import os
import sys
import urllib.request
from pathlib import Path

import tools

HERE = Path(__file__).parent
SYSTEM = (HERE / "system.md").read_text(encoding="utf-8")
TOOLS = json.loads((HERE / "tools.json").read_text(encoding="utf-8"))
FUNCTIONS = {"find_order": tools.find_order}
MAX_STEPS = 5


def ask_model(messages):
    headers = {"Content-Type": "application/json"}
    if "OPENAI_API_KEY" in os.environ:
        headers["Authorization"] = f"Bearer {os.environ['OPENAI_API_KEY']}"
    body = json.dumps({"model": os.environ["MODEL"], "messages": messages, "tools": TOOLS}).encode()
    request = urllib.request.Request(f"{os.environ['OPENAI_BASE_URL']}/chat/completions", body, headers)
    with urllib.request.urlopen(request, timeout=120) as response:
        return json.load(response)["choices"][0]["message"]


def answer(question):
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": question}]
    for _ in range(MAX_STEPS):
        reply = ask_model(messages)
        if not reply.get("tool_calls"):
            return reply["content"]
        messages.append(reply)
        for call in reply["tool_calls"]:
            result = FUNCTIONS[call["function"]["name"]](**json.loads(call["function"]["arguments"]))
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
    raise RuntimeError(f"The model gave no answer in {MAX_STEPS} steps.")


if __name__ == "__main__":
    print(answer(sys.argv[1]))
