"""Lines that weigh each point by its errors."""
