"""The MCP server: a thin front end over `app`."""
