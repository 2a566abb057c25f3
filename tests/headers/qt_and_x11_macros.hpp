#pragma once

// The macros of <QObject>, unless QT_NO_KEYWORDS is set, and those of <X11/Xlib.h> that are ordinary words.

#define slots
#define signals public
#define emit
#define foreach Q_FOREACH
#define forever for (;;)

#define Above 0
#define Always 2
#define Below 1
#define Bool int
#define Complex 0
#define Convex 2
#define CurrentTime 0L
#define Expose 12
#define False 0
#define GenericEvent 35
#define KeyPress 2
#define KeyRelease 3
#define None 0L
#define Opposite 4
#define Status int
#define Success 0
#define True 1
#define Unsorted 0
