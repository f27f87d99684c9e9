"""The validators behind ``docathon lint``. They use no Django and no network, and run nothing they read."""
