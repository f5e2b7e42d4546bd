"""What people see: embeds, buttons and dialogs, built from stored data."""
