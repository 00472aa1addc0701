def from_table(table, arguments):
    where = table.get("where", {name: name for name in arguments})
    wanted = [(name, column_of(table, name), arguments[key]) for name, key in where.items() if key in arguments]
    rows = [row for row in table["rows"] if all(is_equal(row[i], value) for _, i, value in wanted)]
    if not rows:
        conditions = (f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, _, value in wanted)
        raise LookupError(f"No row has {' and '.join(conditions)}.")
    spelling = {i: name for name, i, _ in wanted}
    names = table.get("select", [spelling.get(i, name) for i, name in enumerate(table["columns"])])
    return [{name: row[column_of(table, name)] for name in names} for row in rows]


def column_of(table, name):
    def fold(text):
        return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", text).lower())

    columns = table["columns"]
    alike = [column for column in columns if (column == name if name in columns else fold(column) == fold(name))]
    if len(alike) != 1:
        raise LookupError(f'The table has no column "{name}". It has {as_text(columns)}.')
    return columns.index(alike[0])


def is_equal(cell, value):
    def plain(item):
        return "" if item is None else unicodedata.normalize("NFKC", as_text(item)).strip().lower()

    if isinstance(value, bool):
        return plain(cell) == plain(value)
    if isinstance(value, (int, float)):
        # With a leading zero, 007 is an id and not seven.
        is_number = re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?", plain(cell))
        return bool(is_number) and Decimal(plain(cell)) == Decimal(plain(value))
    return cell == value or plain(cell) == plain(value)
