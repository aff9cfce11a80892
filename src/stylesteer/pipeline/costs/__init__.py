"""What jobs cost. Requests to a scheduler and `stylesteer estimate` both come from here."""
