"""Times Limno beside its peers, and checks that their answers agree. Run it as `./dev bench [NAME...]`."""
