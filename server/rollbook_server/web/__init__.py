"""The edge of the server: routes, sockets, and the tables that are in memory."""
