/** Brings the rows of a column into the form that kernels read. Not API. */
@NullMarked
package io.lanework.hash.internal.input;

import org.jspecify.annotations.NullMarked;
