from dimmi.cli import main

main()
