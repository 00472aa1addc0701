def read_reply(response):
    """Gives the items to send back, their text, and their calls as (id, name, arguments)."""
    if response.get("error"):
        sys.exit(f"The server reported an error: {response['error'].get('message')}")
    items = response["output"]
    parts = [part for item in items if item["type"] == "message" for part in item["content"]]
    text = "".join(part.get("text") or part.get("refusal") or "" for part in parts)
    calls = [(item["call_id"], item["name"], item["arguments"]) for item in items if item["type"] == "function_call"]
    # Nothing is stored on the server, so reasoning can go back only if its item holds it.
    kept = [item for item in items if item["type"] != "reasoning" or item.get("encrypted_content") or item.get("content")]
    return kept, text, calls


def add_results(items, results):
    items += [{"type": "function_call_output", "call_id": call_id, "output": as_text(result)} for call_id, result in results]
