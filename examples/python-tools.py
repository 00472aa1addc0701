"""Two ordinary functions. Nothing here knows about Chatfile."""

PAYMENTS = {
    "T1001": {"status": "Paid", "date": "2026-03-02"},
    "T1002": {"status": "Overdue", "date": "2026-03-09"},
    "T1003": {"status": "Pending", "date": "2026-03-16"},
}


def look_up(transaction_id, field):
    print(f"Looking up the {field} of {transaction_id}")  # Goes to the log, not to the model.
    if transaction_id not in PAYMENTS:
        return {"error": f"There is no transaction {transaction_id}."}
    return {field: PAYMENTS[transaction_id][field]}


def payment_status(transaction_id: str):
    """Says whether a transaction is paid, pending or overdue.

    Args:
        transaction_id: An id such as T1001.
    """
    return look_up(transaction_id, "status")


def payment_date(transaction_id: str):
    """Gives the date on which a transaction was paid or falls due.

    Args:
        transaction_id: An id such as T1001.
    """
    return look_up(transaction_id, "date")


names_to_functions = {"payment_status": payment_status, "payment_date": payment_date}
