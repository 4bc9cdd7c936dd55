//! The registry of diagnostic codes. Names are stable; `check` holds their docs and examples.

words! {
    /// How much a finding matters.
    pub enum Severity {
        /// Something that idmtr approximates or supplies.
        Note = "note",
        /// The engine accepts it, but the author is unlikely to have meant it.
        Warning = "warning",
        /// The engine defaults or loses a material, or draws a missing image or program.
        Error = "error",
    }
}

macro_rules! codes {
    ($($severity:ident { $($variant:ident = $word:literal),* $(,)? })*) => {
        words! {
            /// The stable name of a kind of finding.
            #[non_exhaustive]
            pub enum Code { $($($variant = $word,)*)* }
        }

        impl Code {
            /// The severity that findings of this kind have unless configured otherwise.
            pub const fn severity(self) -> Severity {
                match self {
                    $($(Self::$variant)|* => Severity::$severity,)*
                }
            }
        }
    };
}

codes! {
    Error {
        UnknownKeyword = "unknown-keyword",
        ForeignKeyword = "foreign-keyword",
        BadArgument = "bad-argument",
        BadExpression = "bad-expression",
        UnknownTable = "unknown-table",
        MissingBrace = "missing-brace",
        BadToken = "bad-token",
        LostDeclaration = "lost-declaration",
        Utf16File = "utf16-file",
        BadGuide = "bad-guide",
        OverLimit = "over-limit",
        MissingImage = "missing-image",
        BadImage = "bad-image",
        MissingProgram = "missing-program",
        BadProgram = "bad-program",
        MissingVideo = "missing-video",
        BadVideo = "bad-video",
        MissingReference = "missing-reference",
        BadSkin = "bad-skin",
        BadModel = "bad-model",
        BadMap = "bad-map",
        UnreadableFile = "unreadable-file",
        DamagedArchive = "damaged-archive",
    }
    Warning {
        SkippedArchive = "skipped-archive",
        StrayText = "stray-text",
        Duplicate = "duplicate",
        DottedName = "dotted-name",
        BrokenTable = "broken-table",
        ConstantTable = "constant-table",
        UnreachableValue = "unreachable-value",
        Grouping = "grouping",
        IntegerRemainder = "integer-remainder",
        OctalNumber = "octal-number",
        CommentEatsByte = "comment-eats-byte",
        GluedComment = "glued-comment",
        SwallowedWord = "swallowed-word",
        MissingArgument = "missing-argument",
        SplitImageName = "split-image-name",
        MalformedImageProgram = "malformed-image-program",
        ScaleOverflow = "scale-overflow",
        ImageShrinks = "image-shrinks",
        CapitalFolder = "capital-folder",
        FlatAndCube = "flat-and-cube",
        LostMask = "lost-mask",
        NoEffect = "no-effect",
        MaterialClamp = "material-clamp",
        MisplacedMapOption = "misplaced-map-option",
        UnsetVertexParm = "unset-vertex-parm",
        NeedsProgram = "needs-program",
        UnknownSort = "unknown-sort",
        CoverageOverridden = "coverage-overridden",
        BumpOrder = "bump-order",
        Overwritten = "overwritten",
        EmptyStage = "empty-stage",
        FrobParm = "frob-parm",
        UnwrittenRead = "unwritten-read",
        EarlyEnd = "early-end",
        StaleBinding = "stale-binding",
        HiddenFile = "hidden-file",
        UnreadFile = "unread-file",
        DdsFormat = "dds-format",
        StaleDds = "stale-dds",
        StaleBimage = "stale-bimage",
        RmaoName = "rmao-name",
        LeftoverAlpha = "leftover-alpha",
        PartialModel = "partial-model",
        PartialMap = "partial-map",
        NestedComment = "nested-comment",
        FlickeringGroup = "flickering-group",
        LostBump = "lost-bump",
        StrayFrobParm = "stray-frob-parm",
        BlankMirror = "blank-mirror",
        StillSky = "still-sky",
        CubicImage = "cubic-image",
        AfterFog = "after-fog",
        SkippedLightStage = "skipped-light-stage",
        LoopWithAudio = "loop-with-audio",
        StillTime = "still-time",
        ReplacedTime = "replaced-time",
        QuotedNumber = "quoted-number",
        LostElse = "lost-else",
        FrozenVariable = "frozen-variable",
        DeadIf = "dead-if",
        UnknownSetting = "unknown-setting",
        UnknownName = "unknown-name",
        WrongClock = "wrong-clock",
        RepeatedWindow = "repeated-window",
        LostTurn = "lost-turn",
        MissingFont = "missing-font",
        SplitSign = "split-sign",
        NoVertexColor = "no-vertex-color",
        ReleaseRisk = "release-risk",
        UnusedFile = "unused-file",
        UnusedDeclaration = "unused-declaration",
    }
    Note {
        TwoSidedLit = "two-sided-lit",
        DdsOnly = "dds-only",
        BuiltIn = "built-in",
        NotDrawn = "not-drawn",
        UncompiledMap = "uncompiled-map",
        NotChecked = "not-checked",
    }
}
