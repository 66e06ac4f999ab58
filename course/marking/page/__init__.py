"""The marking page. It reads only a store, so it serves a class folder and a share alike."""
