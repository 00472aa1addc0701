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
    for call_id, result in results:
        call = calls.pop(next(i for i, one in enumerate(calls) if one.get("id") == call_id))
        response = {"name": call["name"], "response": result if isinstance(result, dict) else {"output": result}}
        contents[-1]["parts"].append({"functionResponse": {"id": call_id, **response} if call_id else response})
