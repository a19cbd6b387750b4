/** Taking and filtering the rows of a column. Not API. */
@NullMarked
package io.lanework.kernels.internal.select;

import org.jspecify.annotations.NullMarked;
