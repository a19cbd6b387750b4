/** What Arrow's values mean to the core: the columns that hold them, and the order that a dictionary gives them. */
@NullMarked
package io.lanework.arrow.internal.key;

import org.jspecify.annotations.NullMarked;
