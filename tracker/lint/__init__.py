"""``docathon lint``. It uses no Django and no network, and never runs the code that it reads."""
