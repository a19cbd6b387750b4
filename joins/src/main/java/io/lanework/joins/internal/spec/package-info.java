/** What the caller asked for. Not API. */
@NullMarked
package io.lanework.joins.internal.spec;

import org.jspecify.annotations.NullMarked;
