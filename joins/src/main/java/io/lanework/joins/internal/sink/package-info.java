/** The last stage: hands rows to the caller, counts them or collects them. Not API. */
@NullMarked
package io.lanework.joins.internal.sink;

import org.jspecify.annotations.NullMarked;
