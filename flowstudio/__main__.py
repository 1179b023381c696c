from flowstudio.site.launcher import main

main()
