/** The stages of a join, each in a package of its own: keys, match, filter, kind and sink. Start at {@code driver}. Not API. */
@NullMarked
package io.lanework.joins.internal;

import org.jspecify.annotations.NullMarked;
