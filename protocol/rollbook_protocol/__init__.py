"""What both ends agree on: messages, events, the log, fair dice, state and its fold."""
