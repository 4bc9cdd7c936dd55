; Helix takes colours only from a grammar. C's has the same comments, numbers and strings.
(comment) @comment
(number_literal) @constant.numeric
(string_literal) @string
