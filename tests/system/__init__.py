"""These tests run the whole product as separate processes. The other folders mirror those of tracker/."""
