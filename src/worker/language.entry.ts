import { createLanguageService } from '../lint/language/service';
import { serve } from './serve';

serve(createLanguageService());
