NAMES_OF_CALLS = {call_id: name for call_id, name, _ in PENDING}


def read_reply(response):
    """Gives the message to send back, its text, and its calls as (id, name, arguments)."""
    message = response["message"]
    calls = message.get("tool_calls", [])
    for i, call in enumerate(calls):
        call["id"] = call.get("id") or f"c{len(CONVERSATION):05}{i:03}"
        NAMES_OF_CALLS[call["id"]] = call["function"]["name"]
    return message, message["content"], [(c["id"], c["function"]["name"], c["function"]["arguments"]) for c in calls]


def add_results(messages, results):
    for call_id, result in results:
        name = NAMES_OF_CALLS[call_id]
        messages.append({"role": "tool", "tool_call_id": call_id, "tool_name": name, "content": as_text(result)})
