from reshelf.cli import main

main()
