def read_reply(response):
    """Gives the message to send back, its text, and its calls as (id, name, arguments)."""
    message = response["choices"][0]["message"]
    kept = ("role", "content", "tool_calls", "reasoning_content", "reasoning_details", "extra_content")
    message = {key: message[key] for key in kept if message.get(key)}
    content = message.get("content", "")
    text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
    calls = message.get("tool_calls", [])
    for i, call in enumerate(calls):
        call["id"] = call.get("id") or f"c{len(REQUEST['messages']):05}{i:03}"
    return message, text, [(call["id"], call["function"]["name"], call["function"].get("arguments")) for call in calls]


def add_results(messages, results):
    messages += [{"role": "tool", "tool_call_id": call_id, "content": as_text(result)} for call_id, result in results]
