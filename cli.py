"""Run floorplan from a checkout: `python cli.py --help`."""

if __name__ == "__main__":
    try:
        from floorplan.__main__ import main
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    main()
