def read_reply(response):
    """Gives the message to send back, its text, and its calls as (id, name, arguments)."""
    if not response.get("candidates"):
        sys.exit(f"The request was blocked: {response.get('promptFeedback')}")
    candidate = response["candidates"][0]
    parts = candidate.get("content", {}).get("parts", [])
    if not parts:
        sys.exit(f"The model gave no answer: {candidate.get('finishReason')}")
    text = "".join(part.get("text", "") for part in parts if not part.get("thought"))
    calls = [part["functionCall"] for part in parts if "functionCall" in part]
    return {"role": "model", "parts": parts}, text, [(call.get("id"), call["name"], call.get("args")) for call in calls]


def add_results(contents, results):
    """A result must name its function. Calls often have no id, so they are matched by their order."""
    if contents[-1]["role"] != "user":
        contents.append({"role": "user", "parts": []})
    calls = [part["functionCall"] for part in contents[-2]["parts"] if "functionCall" in part]
    answers = contents[-1]["parts"]
    for given in [part["functionResponse"] for part in answers if "functionResponse" in part]:
        calls.remove(next(call for call in calls if (call["name"], call.get("id")) == (given["name"], given.get("id"))))
    for call, (_, result) in zip(calls, results):
        response = result if isinstance(result, dict) else {"output": result}
        names = {key: call[key] for key in ("id", "name") if key in call}
        answers.append({"functionResponse": {**names, "response": response}})
