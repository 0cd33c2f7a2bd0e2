"""The use cases. Front ends call these and nothing below them."""
