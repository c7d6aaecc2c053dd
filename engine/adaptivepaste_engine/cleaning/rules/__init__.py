"""The cleaning rules. Each has the signature `(text, context) -> text`, and returns other text unchanged."""

from .angle_placeholders import convert_angle_placeholders
from .blockquotes import remove_quote_markers
from .borders import remove_borders
from .diffs import apply_diff
from .fences import extract_fenced_code, remove_backticks
from .html_markup import decode_entities, remove_tags
from .indentation import (
    align_first_line,
    expand_tabs,
    fill_empty_blocks,
    join_method_chains,
    trim_continuations,
)
from .ipython_calls import restore_magics
from .json_constants import convert_json_constants
from .labels import remove_labels
from .line_numbers import remove_gutter, remove_number_lines
from .magics import remove_magics
from .prose import remove_prose
from .python2_names import convert_python2_names
from .python2_syntax import convert_python2_syntax
from .quotes import straighten_quotes
from .script_headers import remove_script_header
from .symbols import remove_color_codes, replace_ligatures, replace_symbols
from .tables import remove_tables
from .tracebacks import remove_tracebacks
from .transcripts import extract_inputs
from .whitespace import replace_invisible_characters, replace_whitespace_markers

# From the outermost layer to the innermost: each rule exposes what later rules match.
BLOCK_RULES = (
    remove_color_codes,
    remove_tags,
    decode_entities,
    replace_invisible_characters,
    remove_borders,
    replace_whitespace_markers,
    remove_labels,
    remove_number_lines,
    remove_gutter,
    remove_quote_markers,
    apply_diff,
    remove_backticks,
    extract_inputs,
    remove_tracebacks,
    remove_tables,
    straighten_quotes,
    restore_magics,
    remove_magics,
    remove_script_header,
    convert_angle_placeholders,
    join_method_chains,
    remove_prose,
    replace_symbols,
    replace_ligatures,
    convert_python2_syntax,
    trim_continuations,
    expand_tabs,
    align_first_line,
    fill_empty_blocks,
)
RULES = (extract_fenced_code, *BLOCK_RULES, convert_json_constants, convert_python2_names)
