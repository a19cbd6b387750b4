/** Runs a join through its five stages, each in a package of its own: keys, match, filter, kind and sink. Not API. */
@NullMarked
package io.lanework.joins.internal;

import org.jspecify.annotations.NullMarked;
