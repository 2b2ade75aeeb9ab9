// Written by scripts/generate_request_types.py from the types in tokweb/page/. Change those.

/** @typedef {keyof Requests} RequestName */

/**
 * @template {RequestName} Name
 * @typedef {Requests[Name]["args"]} Args
 */

/**
 * @template {RequestName} Name
 * @typedef {Requests[Name]["result"]} Result
 */

/**
 * @typedef {{
 *   "load": {args: {slot?: string, split?: string | null}, result: TokenizerInfo},
 *   "unload": {args: {slot: string}, result: null},
 *   "encode": {args: {row?: number, in_view?: BlockRange | null}, result: Overview},
 *   "ids": {args: {row: number, start: number, end: number}, result: number[]},
 *   "token_blocks": {args: {size: number, start: number, end: number, row?: number}, result: TokenBlock[]},
 *   "point_at_token": {args: {row: number, index: number}, result: Pointed | null},
 *   "point_at_text": {args: {sequence: number, offset: number, row?: number}, result: Pointed | null},
 *   "grid_shape": {args: {row: number}, result: GridShape},
 *   "grid_lines": {args: {row: number, top: number, bottom: number, left: number, right: number}, result: GridLine[]},
 *   "decode": {args: {ids: string, skip_special: boolean}, result: PastedIds},
 *   "decode_blocks": {args: {ids: string, skip_special: boolean, start: number, end: number}, result: DecodedPart[][]},
 *   "file_kinds.identify": {args: {paths: string[], on_data?: boolean}, result: FileIdentity[]},
 *   "hub.step": {args: {typed: string, endpoint: string, answers: HubAnswer[]}, result: HubStep},
 *   "round_trip.verdict": {args: Record<string, never>, result: RoundTripVerdict},
 *   "round_trip.count_more": {args: Record<string, never>, result: ChangeCounts},
 *   "round_trip.changes": {args: {start: number, end: number, stage?: string}, result: ListedChange[]},
 *   "round_trip.decoded_blocks": {args: {start: number, end: number, sequence?: number}, result: DecodedPart[][]},
 *   "readers.verdict": {args: Record<string, never>, result: Readers},
 *   "export.ids": {args: Record<string, never>, result: Blob},
 *   "export.result": {args: {tokenizer?: string | null}, result: Blob},
 *   "pickles.dump": {args: {slot: string}, result: Blob},
 *   "pickles.load": {args: {slot: string}, result: null},
 *   "data.choices": {args: Record<string, never>, result: DataChoices},
 *   "data.read_file": {args: {purpose: "audit" | "download" | "browse", encoding: string | null}, result: DataOpened},
 *   "data.columns": {args: {purpose: "audit" | "download" | "browse", names: string[]}, result: string[]},
 *   "data.read_rows": {args: {purpose: "audit" | "download" | "browse", names: string[], first_row: number}, result: DataOpened},
 *   "data.next_part": {args: {purpose: "audit" | "download" | "browse"}, result: Blob},
 *   "data.share_read": {args: {purpose: "audit" | "download" | "browse"}, result: number},
 *   "data.job": {args: {purpose: "audit" | "download" | "browse"}, result: Blob},
 *   "data.take_job": {args: Record<string, never>, result: null},
 *   "data.work": {args: {purpose: "audit" | "download" | "browse"}, result: Blob},
 *   "data.begin": {args: {slots: [string, string][], options: DataOptions}, result: boolean},
 *   "data.add": {args: Record<string, never>, result: boolean},
 *   "data.finish": {args: Record<string, never>, result: boolean},
 *   "data.forget": {args: Record<string, never>, result: null},
 *   "data.report": {args: {batch_size: number}, result: DataReport},
 *   "data.try_length": {args: {max_length: number | null, too_long: "drop" | "cut", keep: string[], batch_size: number}, result: string[]},
 *   "data.find_row": {args: {filter: RowFilter, position: number}, result: DataPlace},
 *   "data.open_row": {args: {index: number, filter: RowFilter}, result: DataRow},
 *   "data.tokens": {args: {sequence: number, start: number, end: number}, result: DataToken[]},
 *   "data.report_file": {args: {format: "json" | "csv", batch_size: number, complete: boolean}, result: Blob},
 *   "data.begin_download": {args: {writes: "ids" | "rows", names_files: boolean}, result: boolean},
 *   "data.write": {args: Record<string, never>, result: Blob},
 *   "data.rejects": {args: Record<string, never>, result: Blob},
 *   "data.write_packs": {args: Record<string, never>, result: Blob},
 *   "data.end_download": {args: Record<string, never>, result: DataWritten},
 *   "data.fill": {args: {fillers: string[]}, result: Blob},
 *   "data.for_parquet": {args: Record<string, never>, result: Blob},
 *   "chat.own_templates": {args: Record<string, never>, result: Record<string, string>},
 *   "chat.usual_template": {args: Record<string, never>, result: UsualTemplate},
 *   "chat.report": {args: Record<string, never>, result: ChatReport},
 *   "chat.blocks": {args: {start: number, end: number}, result: MarkedText[][]},
 *   "chat.text": {args: Record<string, never>, result: Blob},
 *   "chat.labels": {args: Record<string, never>, result: Blob},
 *   "plain_form.is_plain": {args: {conversation: string}, result: boolean},
 *   "plain_form.rewrite": {args: {conversation: string}, result: string},
 *   "templates.verdicts": {args: {others: TemplateChoice[]}, result: ComparedTemplates},
 *   "templates.rows": {args: {others: TemplateChoice[], start: number, end: number}, result: TurnRow[]},
 *   "explain.stages": {args: {row?: number, sequence?: number, part?: number, at?: number | null, id?: number | null}, result: ExplainedPart},
 *   "explain.origin": {args: {index: number, row?: number, sequence?: number, part?: number}, result: TokenOrigin | null},
 *   "explain.facts": {args: {id: number}, result: TokenFacts},
 *   "check.verdict": {args: {ids: string}, result: Checked},
 *   "check.vectors": {args: {format: "jsonl" | "inp" | "out"}, result: Blob},
 *   "check.answers": {args: Record<string, never>, result: PortVerdict},
 *   "compare.verdicts": {args: {slots: string[], differing?: boolean}, result: ComparedTokenizers},
 *   "compare.groups": {args: {slots: string[], start: number, end: number, differing?: boolean}, result: ShownGroup[][]},
 *   "compare.divide": {args: {paths: string[]}, result: number[][]},
 *   "file.describe": {args: Record<string, never>, result: FileDescription},
 *   "file.findings": {args: {installs_jinja?: boolean}, result: ShownFinding[]},
 *   "file.search": {args: {query: string, type: string}, result: number},
 *   "file.entries": {args: {query: string, type: string, start: number, end: number}, result: VocabularyEntry[]},
 *   "file.convert": {args: {format: "json" | "gguf", lossy?: boolean}, result: Conversion},
 *   "file.converted": {args: {format: "json" | "gguf", lossy?: boolean}, result: Blob},
 * }} Requests
 */

/**
 * @typedef {object} BlockRange
 * @property {number} size
 * @property {number} start
 * @property {number} end
 */

/**
 * @typedef {object} ChangeCounts
 * @property {[string, number][]} stages
 * @property {boolean} complete
 */

/**
 * @typedef {object} ChatReport
 * @property {number} blocks
 * @property {string} mask
 * @property {ShownFinding[]} findings
 * @property {number} finding_count
 * @property {number} note_count
 * @property {number} trained
 * @property {number} trained_cut
 */

/**
 * @typedef {object} Checked
 * @property {CheckedIds | null} verdict
 */

/**
 * @typedef {object} CheckedIds
 * @property {"same" | "partly checked" | "different"} kind
 * @property {string} summary
 * @property {IdDifference[]} differences
 * @property {string[]} unchecked
 */

/**
 * @typedef {object} ComparedTemplate
 * @property {string} problem
 * @property {number} tokens
 * @property {number | null} trained
 * @property {string[]} findings
 * @property {TemplateVerdict | null} verdict
 */

/**
 * @typedef {object} ComparedTemplates
 * @property {ComparedTemplate[]} columns
 * @property {number} rows
 */

/**
 * @typedef {object} ComparedTokenizer
 * @property {number} tokens
 * @property {number} bytes_per_token
 * @property {number} unknowns
 * @property {boolean} exact
 * @property {(Piece | string)[]} template
 * @property {TextVerdict | null} on_text
 * @property {FileVerdict | null} on_any_text
 */

/**
 * @typedef {object} ComparedTokenizers
 * @property {ComparedTokenizer[]} tokenizers
 * @property {number} blocks
 * @property {boolean} two_readers
 */

/**
 * @typedef {object} Conversion
 * @property {string | null} refusal
 * @property {boolean} has_nearest
 * @property {string[]} warnings
 */

/**
 * @typedef {object} DataBar
 * @property {number} start
 * @property {number} stop
 * @property {number} rows
 */

/**
 * @typedef {object} DataChoices
 * @property {string[]} templates
 * @property {string[]} keepable
 */

/**
 * @typedef {object} DataExample
 * @property {string} file
 * @property {number} row
 * @property {string} detail
 */

/**
 * @typedef {object} DataFinding
 * @property {string} name
 * @property {"error" | "warning" | "note"} severity
 * @property {number} count
 * @property {string} message
 * @property {DataExample[]} examples
 */

/**
 * @typedef {object} DataOpened
 * @property {string[]} fields
 * @property {string | null} refusal
 */

/**
 * @typedef {object} DataOptions
 * @property {"assistant" | "last" | "each" | "all"} train_on
 * @property {number | null} max_length
 * @property {"drop" | "cut"} too_long
 * @property {boolean} pack
 * @property {boolean} add_eos
 * @property {string[]} keep
 * @property {string} variables
 * @property {string | null} template
 * @property {string | null} field
 * @property {boolean | null} prompt_as_chat
 */

/**
 * @typedef {object} DataPlace
 * @property {number} count
 * @property {number} position
 * @property {number | null} index
 * @property {number} part
 */

/**
 * @typedef {object} DataReport
 * @property {number} tokens
 * @property {number} written
 * @property {number} rejected
 * @property {string} headline
 * @property {string[]} scope
 * @property {string} output
 * @property {string} spread
 * @property {DataBar[]} bars
 * @property {string[][]} scripts
 * @property {DataFinding[]} findings
 * @property {string[]} damaged
 * @property {string[][]} comparison
 * @property {string[]} warnings
 */

/**
 * @typedef {object} DataRow
 * @property {string} file
 * @property {number} number
 * @property {boolean} is_rejected
 * @property {ShownFinding[]} findings
 * @property {DataSequence[]} sequences
 * @property {number} first_shown
 * @property {string} source
 */

/**
 * @typedef {object} DataSequence
 * @property {string} title
 * @property {string} summary
 * @property {number} tokens
 * @property {number | null} cut_at
 */

/**
 * @typedef {object} DataToken
 * @property {Piece} piece
 * @property {number | null} label
 * @property {TurnMark} mark
 * @property {boolean} is_cut
 */

/**
 * @typedef {object} DataWritten
 * @property {number} rejected
 * @property {string} sentence
 * @property {string[]} surprises
 * @property {string} metadata
 * @property {string[]} fillers
 * @property {string[]} json_columns
 */

/**
 * @typedef {object} DecodedPart
 * @property {string} text
 * @property {string} [was]
 * @property {string} [stage]
 * @property {number} [ignored]
 */

/**
 * @typedef {object} DescribedComponent
 * @property {string} kind
 * @property {string} name
 * @property {[string, string][]} settings
 */

/**
 * @typedef {object} ExplainedPart
 * @property {number} part
 * @property {number} parts
 * @property {[number, number]} span
 * @property {number} row
 * @property {number} rows
 * @property {ShownStage[]} stages
 * @property {number | null} selected
 */

/**
 * @typedef {object} Failure
 * @property {string} kind
 * @property {string} message
 * @property {string | null} remedy
 * @property {Record<string, string>} details
 */

/**
 * @typedef {object} FileDescription
 * @property {[string, string][]} facts
 * @property {TokenWithRoles[]} roles
 * @property {DescribedComponent[]} pipeline
 * @property {[string, number][]} types
 */

/**
 * @typedef {object} FileIdentity
 * @property {"tokenizer" | "text" | "template" | "conversation" | "data" | "picture" | "other"} kind
 * @property {string | null} config_name
 * @property {boolean} may_be_text
 */

/**
 * @typedef {object} FileVerdict
 * @property {"same" | "same but" | "corners" | "may differ" | "different"} kind
 * @property {Witness | null} witness
 * @property {string[]} exceptions
 * @property {[string, string][]} differences
 */

/**
 * @typedef {object} FirstDifference
 * @property {number} index
 * @property {number} start
 * @property {ValuesAround} here
 * @property {ValuesAround} pasted
 */

/**
 * @typedef {object} GridLine
 * @property {number} row
 * @property {number} window
 * @property {number} lost
 * @property {Piece[]} pieces
 * @property {number[]} attention_mask
 * @property {number[]} type_ids
 * @property {number[] | null} labels
 */

/**
 * @typedef {object} GridShape
 * @property {number} lines
 * @property {number} columns
 * @property {Loss[]} losses
 * @property {number | null} windows
 */

/**
 * @typedef {object} GroupTokens
 * @property {Piece[]} pieces
 * @property {number} count
 * @property {boolean} other_ids
 */

/**
 * @typedef {object} HubAnswer
 * @property {number} status
 * @property {Record<string, string>} headers
 * @property {string} text
 */

/**
 * @typedef {object} HubRequest
 * @property {string} url
 * @property {number} wait
 * @property {boolean} needs_text
 */

/**
 * @typedef {object} HubStep
 * @property {string} name
 * @property {HubRequest | null} request
 * @property {Record<string, number>} files
 */

/**
 * @typedef {object} IdDifference
 * @property {string} column
 * @property {string} lines
 * @property {FirstDifference} first
 * @property {[string, string, string] | null} excerpt
 * @property {[string, string][]} causes
 * @property {string[]} notes
 */

/**
 * @typedef {object} Inputs
 * @property {string} text
 * @property {string | null} pair
 * @property {string} held_pair
 * @property {Settings} settings
 * @property {"text" | "chat" | "data"} mode
 * @property {string} conversation
 * @property {boolean} generation_prompt
 * @property {string | null} template
 * @property {string | null} held_template
 */

/**
 * @typedef {object} ListedChange
 * @property {TextSpan} place
 * @property {string} was
 * @property {string} text
 * @property {string} stage
 * @property {string} component
 */

/**
 * @typedef {object} Loss
 * @property {number} sequence
 * @property {number} tokens
 * @property {string} excerpt
 */

/**
 * @typedef {object} MarkedText
 * @property {string} text
 * @property {number} start
 * @property {TurnMark} mark
 */

/**
 * @typedef {object} Match
 * @property {string} rest
 * @property {string | null} token
 */

/**
 * @typedef {object} MergeBox
 * @property {string} text
 * @property {[number, number]} columns
 * @property {[number, number]} rows
 * @property {number} [order]
 * @property {number} [rank]
 * @property {number | null} [score]
 */

/**
 * @typedef {object} Overview
 * @property {number} rows
 * @property {number} row
 * @property {number} tokens
 * @property {number} padding
 * @property {number | null} trained
 * @property {number} characters
 * @property {number} bytes
 * @property {number} all_tokens
 * @property {number | null} pad_id
 * @property {BlockRange | null} in_view
 * @property {TokenBlock[] | null} blocks
 */

/**
 * @typedef {object} PastedIds
 * @property {number} count
 * @property {number} ignored
 * @property {number} blocks
 * @property {number} unknown_count
 * @property {[number, string][]} unknown
 */

/**
 * @typedef {object} PathStep
 * @property {string} piece
 * @property {number} score
 * @property {boolean} known
 */

/**
 * @typedef {object} Piece
 * @property {number} id
 * @property {string} token
 * @property {"text" | "special" | "padding" | "unknown"} kind
 * @property {(string | number)[]} parts
 */

/**
 * @typedef {object} Pointed
 * @property {number} row
 * @property {number} start
 * @property {number} end
 * @property {Piece} piece
 * @property {TextSpan | null} source
 */

/**
 * @typedef {object} PortFailure
 * @property {string} title
 * @property {string} detail
 * @property {string | null} text
 * @property {PortSide | null} expected
 * @property {PortSide | null} got
 */

/**
 * @typedef {object} PortSide
 * @property {Piece[]} pieces
 * @property {string | null} text
 * @property {boolean} is_cut_before
 * @property {boolean} is_cut_after
 */

/**
 * @typedef {object} PortVerdict
 * @property {boolean} ok
 * @property {string} headline
 * @property {PortFailure[]} failures
 * @property {string[]} notes
 * @property {boolean} lowercase
 */

/**
 * @typedef {object} ReaderDifference
 * @property {string} class_name
 * @property {string[]} parts
 * @property {string | null} witness
 * @property {boolean} searching
 * @property {boolean | null} differ_on_text
 * @property {ReaderSide} file
 * @property {ReaderSide} transformers
 */

/**
 * @typedef {object} ReaderSide
 * @property {number[]} witness_ids
 * @property {boolean} more_ids
 * @property {Partial<Settings>} settings
 */

/**
 * @typedef {object} Readers
 * @property {ReaderDifference | null} difference
 * @property {string | null} problem
 */

/**
 * @typedef {object} RoundTripVerdict
 * @property {boolean[]} exact
 * @property {number[]} blocks
 * @property {ChangeCounts} counts
 * @property {number} tokens_cut
 * @property {number} rows_cut
 */

/**
 * @typedef {object} RowFilter
 * @property {"all" | "written" | "rejected" | "finding" | "note" | "lengths"} kind
 * @property {string} [name]
 * @property {number} [start]
 * @property {number} [stop]
 */

/**
 * @typedef {object} Settings
 * @property {boolean} special_tokens
 * @property {boolean} batch
 * @property {boolean} lowercase
 * @property {number | null} pad_to
 * @property {boolean} pad_longest
 * @property {number | null} pad_multiple
 * @property {"left" | "right"} pad_side
 * @property {string} pad_token
 * @property {number | null} max_length
 * @property {number | null} stride
 * @property {"left" | "right"} truncate_side
 * @property {"longest_first" | "only_first" | "only_second"} strategy
 * @property {"file" | "transformers"} reader
 */

/**
 * @typedef {object} ShownFinding
 * @property {string} name
 * @property {"error" | "warning" | "note"} severity
 * @property {string} message
 */

/**
 * @typedef {object} ShownGroup
 * @property {string} opens
 * @property {number} at
 * @property {string} text
 * @property {boolean} differs
 * @property {GroupTokens[]} tokens
 */

/**
 * @typedef {object} ShownStage
 * @property {string} kind
 * @property {string} name
 * @property {boolean} changed
 * @property {string[]} pieces
 * @property {(number | null)[]} ids
 * @property {("text" | "special" | "padding" | "unknown")[]} kinds
 * @property {number} count
 */

/**
 * @typedef {object} TemplateChoice
 * @property {string} slot
 * @property {string | null} template
 */

/**
 * @typedef {object} TemplateVerdict
 * @property {"same" | "text" | "ids" | "mask" | "mask unknown"} kind
 * @property {number} at
 */

/**
 * @typedef {object} TextSpan
 * @property {number} sequence
 * @property {[number, number]} span
 * @property {[number, number]} units
 */

/**
 * @typedef {object} TextVerdict
 * @property {"same" | "order" | "template" | "type ids" | "padding" | "ids" | "vocabulary"} kind
 * @property {number} places
 * @property {string} passage
 * @property {number} index
 */

/**
 * @typedef {object} TokenBlock
 * @property {number} start
 * @property {Piece[]} pieces
 * @property {number[]} breaks
 * @property {TurnMark[]} marks
 */

/**
 * @typedef {object} TokenFacts
 * @property {Piece} piece
 * @property {string} type
 * @property {string[]} roles
 * @property {string} bytes
 * @property {string} code_points
 * @property {number} stray_bytes
 */

/**
 * @typedef {object} TokenOrigin
 * @property {TokenFacts} facts
 * @property {string} source
 * @property {string} word
 * @property {string} method
 * @property {MergeBox[] | null} tree
 * @property {Match[]} matches
 * @property {PathStep[]} path
 * @property {[number, number]} chosen
 * @property {number} all_steps
 * @property {number} total
 */

/**
 * @typedef {object} TokenWithRoles
 * @property {string[]} roles
 * @property {Piece} piece
 */

/**
 * @typedef {object} TokenizerInfo
 * @property {string} model
 * @property {number} vocab_size
 * @property {string} format
 * @property {string[]} files
 * @property {string[]} warnings
 * @property {Partial<Settings>} settings
 * @property {boolean} stores_padding
 * @property {boolean} stores_truncation
 * @property {string[]} pad_candidates
 * @property {boolean} lacks_lowercasing
 * @property {string[]} misfits
 * @property {string | null} foreign_config
 */

/**
 * @typedef {object} TurnMark
 * @property {number | null} turn
 * @property {string} role
 * @property {boolean} trained
 */

/**
 * @typedef {object} TurnRow
 * @property {MarkedText[][]} cells
 * @property {boolean} differs
 */

/**
 * @typedef {object} UsualTemplate
 * @property {string | null} name
 */

/**
 * @typedef {object} ValuesAround
 * @property {string[]} values
 * @property {(Piece | null)[]} pieces
 * @property {number} count
 */

/**
 * @typedef {object} VocabularyEntry
 * @property {Piece} piece
 * @property {string} type
 */

/**
 * @typedef {object} Witness
 * @property {string[]} texts
 * @property {Piece[][]} pieces
 */

export {};
