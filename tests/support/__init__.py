"""Real API servers, a stand-in for the Sveltos controller, and a runner for the plugin."""
