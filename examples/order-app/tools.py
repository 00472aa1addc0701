"""The app's tools. `chatfile tools base.chat.json --trust --write` keeps tools.json in step with them."""

ORDERS = {
    "A17": {"item": "city bicycle", "status": "shipped", "carrier": "PostNL"},
    "B42": {"item": "helmet", "status": "waiting for stock"},
}


def find_order(order_id: str):
    """Gives the item, status and carrier of an order.

    Args:
        order_id: The order's id, such as A17.
    """
    return ORDERS.get(order_id.upper(), {"error": f"There is no order {order_id}."})
