# Written by Strait
