def read_reply(response):
    """Gives the message to send back, its text, and its calls as (id, name, arguments)."""
    message = response["message"]
    message = {key: message[key] for key in ("role", "content", "tool_plan", "tool_calls") if message.get(key)}
    text = "".join(part.get("text", "") for part in message.get("content", []))
    calls = message.get("tool_calls", [])
    return message, text, [(call["id"], call["function"]["name"], call["function"].get("arguments")) for call in calls]


def add_results(messages, results):
    for call_id, result in results:
        # Each item is a document of its own, so that it can be cited.
        items = result if isinstance(result, list) else [result]
        data = [item if isinstance(item, dict) else {"content": item} for item in items]
        content = [{"type": "document", "document": {"data": one}} for one in data]
        messages.append({"role": "tool", "tool_call_id": call_id, "content": content or "[]"})
