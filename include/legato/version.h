/* The version of legato, for C and C++. The build reads its version from these lines. */
#ifndef LEGATO_VERSION_H
#define LEGATO_VERSION_H

/* NOLINTBEGIN(modernize-macro-to-enum): `#if` must see them. */

/** Rises when a program that was written against an older version may stop working. */
#define LEGATO_VERSION_MAJOR 1
/** Rises with new features. */
#define LEGATO_VERSION_MINOR 1
/** Rises with corrections. */
#define LEGATO_VERSION_PATCH 0

/** One number for `#if`: version 1.2.3 is 10203. */
#define LEGATO_VERSION_NUMBER (LEGATO_VERSION_MAJOR * 10000 + LEGATO_VERSION_MINOR * 100 + LEGATO_VERSION_PATCH)

/* NOLINTEND(modernize-macro-to-enum) */

#endif
