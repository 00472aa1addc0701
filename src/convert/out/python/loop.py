def as_text(value):
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def answer(name, arguments):
    """A tool's failure becomes a result that the model can read."""
    try:
        if isinstance(arguments, str):
            arguments = json.loads(arguments.strip() or "{}")
        result = run_tool(name, arguments or {})
    except Exception as error:
        result = {"error": str(error)}
    print(f"{name}({json.dumps(arguments)}) -> {json.dumps(result)[:200]}", file=sys.stderr)
    return result


def send(base_url, key):
    url = urllib.parse.urljoin(base_url.rstrip("/") + "/", "." + ROUTE)
    request = urllib.request.Request(url, json.dumps(REQUEST).encode())
    # Unredirected headers never follow a redirect to another host.
    for name, value in HEADERS.items():
        if isinstance(value, str):
            request.add_unredirected_header(name, value)
        elif base_url == BASE_URL:
            request.add_unredirected_header(name, value[0] + os.environ.get(value[1], ""))
    if key:
        request.add_unredirected_header(KEY_HEADER[0], KEY_HEADER[1] + key)
    try:
        with urllib.request.urlopen(request, timeout=600) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        reason = error.read().decode(errors="replace")
        advice = "" if key or not KEY_VARIABLE or error.code not in (401, 403) else f"\nSet {KEY_VARIABLE}."
        sys.exit(f"The server answered {error.code}: {reason.replace(key, '***') if key else reason}{advice}")
    except OSError as error:
        sys.exit(f"Cannot reach {base_url}: {error}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base-url", help="another server; a key then comes only from CHATFILE_API_KEY")
    base_url = parser.parse_args().base_url
    key = os.environ.get("CHATFILE_API_KEY" if base_url else KEY_VARIABLE or "", "").strip()
    # A Windows console may have no character for part of the answer.
    sys.stdout.reconfigure(errors="backslashreplace")

    calls = PENDING
    for _ in range(MAX_STEPS):
        if calls:
            add_results(CONVERSATION, [(call_id, answer(name, arguments)) for call_id, name, arguments in calls])
            for name, value in AFTER_A_CALL.items():
                REQUEST.pop(name, None)
                if value is not None:
                    REQUEST[name] = value
        turn, text, calls = read_reply(send(base_url or BASE_URL, key))
        CONVERSATION.extend(turn if isinstance(turn, list) else [turn])
        if not calls:
            return print(text)
    sys.exit(f"The model gave no answer in {MAX_STEPS} requests.")


if __name__ == "__main__":
    main()
